package org.atoll.trainer.passes;

import java.util.List;
import org.atoll.trainer.libsvm.Rows;

/** A question about the rows. Anyone who holds some can answer it for those, having seen no earlier question. */
public sealed interface Query
        permits RowStatisticsQuery,
                CopiesQuery,
                DigestQuery,
                ExponentsQuery,
                MomentsQuery,
                GradientQuery,
                StepsQuery,
                TermSizesQuery,
                HessianQuery,
                DualQuery,
                TableQuery,
                IndicesQuery,
                LabelsQuery,
                WeightsQuery,
                SubsetQuery,
                SoftmaxQuery,
                HeldOutQuery {
    Aggregate answer(List<Rows> share, WorkerThreads threads) throws InterruptedException;

    /** Returns the number of features for which the answer needs memory. */
    int width();

    /** Writes a tag, by which {@link #readFrom} knows the kind, and then the content. */
    void writeTo(Encoder out);

    static Query readFrom(Decoder in) {
        int tag = in.getInt();
        return switch (tag) {
            case RowStatisticsQuery.TAG -> new RowStatisticsQuery();
            case CopiesQuery.TAG -> new CopiesQuery(in.getDouble(), in.getInt(), in.getInt());
            case DigestQuery.TAG -> new DigestQuery();
            case ExponentsQuery.TAG -> ExponentsQuery.readFrom(in);
            case MomentsQuery.TAG -> MomentsQuery.readFrom(in);
            case GradientQuery.TAG -> GradientQuery.readFrom(in);
            case StepsQuery.TAG -> StepsQuery.readFrom(in);
            case TermSizesQuery.TAG -> TermSizesQuery.readFrom(in);
            case HessianQuery.TAG -> HessianQuery.readFrom(in);
            case DualQuery.TAG -> DualQuery.readFrom(in);
            case TableQuery.TAG -> new TableQuery();
            case IndicesQuery.TAG -> new IndicesQuery();
            case LabelsQuery.TAG -> new LabelsQuery();
            case WeightsQuery.TAG -> new WeightsQuery(in.getLong(), in.getDouble());
            case SubsetQuery.TAG -> SubsetQuery.readFrom(in);
            case SoftmaxQuery.TAG -> SoftmaxQuery.readFrom(in);
            case HeldOutQuery.TAG -> HeldOutQuery.readFrom(in);
            default -> throw new IllegalArgumentException("No query has the tag " + tag);
        };
    }
}
