package org.atoll.trainer.input;

import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.atoll.trainer.model.Feature;
import org.atoll.trainer.model.Features;
import org.atoll.trainer.model.NamedFeatures;
import org.atoll.trainer.model.SparseIndices;
import org.atoll.trainer.table.TableOptions;
import org.atoll.trainer.table.TableSummary;
import org.atoll.trainer.table.Texts;

/**
 * How rows become numbers, once the whole input has been seen.
 *
 * @param classes a row's label becomes its place among these; if there are none, it is a number already
 * @param means of each feature of a table; empty, as are the centres and scales, for other rows
 * @param centres what is subtracted from each feature's values
 * @param scales what they are then divided by; infinite for a column that says nothing beside the intercept
 * @param weightScale a power of two that brings every row's weight to 1 or less
 */
public record Encoding(
        Features features,
        List<String> classes,
        double[] means,
        double[] centres,
        double[] scales,
        double weightScale) {
    /** A deviation below this share of the mean is the rounding of a constant. */
    private static final double NOISE = 1e-14;

    public static Encoding of(SparseIndices indices) {
        return new Encoding(indices, List.of(), new double[0], new double[0], new double[0], 1);
    }

    public static Encoding of(TableSummary table, TableOptions options, boolean hasIntercept) {
        List<Feature> features = table.features();
        double[] means = features.stream().mapToDouble(table::mean).toArray();
        double[] centres = new double[means.length];
        double[] scales = new double[means.length];
        NamedFeatures.Spreads spreads = new NamedFeatures.Spreads(means.clone(), new double[means.length]);
        for (int i = 0; i < means.length; i++) {
            Feature.Kind kind = features.get(i).kind();
            double deviation = kind.isValue() ? table.deviation(features.get(i).column()) : 1;
            boolean isConstant = kind.isValue() && deviation <= Math.max(Double.MIN_NORMAL, NOISE * Math.abs(means[i]));
            boolean isScaled = switch (options.scaling()) {
                case NONE -> false;
                case SMALL_UNITS -> kind != Feature.Kind.BOOLEAN && deviation < 1;
                case STANDARD -> kind.isValue();
            };
            // A shift changes only the intercept, and spares the solver a large offset. It would fill a sparse column.
            boolean hasOffset = (isScaled || kind == Feature.Kind.TIME) && Math.abs(means[i]) > deviation;
            boolean isStandard = isScaled && options.scaling() == TableOptions.Scaling.STANDARD;
            centres[i] = hasIntercept && (hasOffset || isStandard) ? means[i] : 0;
            scales[i] = isConstant ? (hasIntercept ? Double.POSITIVE_INFINITY : 1) : isScaled ? deviation : 1;
            if (kind == Feature.Kind.MISSING) {
                spreads.means()[i] = table.missingShare(features.get(i).column());
            }
            double share = spreads.means()[i];
            spreads.deviations()[i] = kind.isValue() ? deviation : Math.sqrt(share * (1 - share));
        }
        int exponent = Math.getExponent(Math.nextDown(table.largestWeight())) + 1;
        NamedFeatures named =
                new NamedFeatures(features, options.dialect().missingWords(), spreads, feature -> means[feature]);
        return new Encoding(named, table.classes(), means, centres, scales, Math.scalb(1.0, -exponent));
    }

    boolean scalesValues() {
        return Arrays.stream(scales).anyMatch(scale -> scale != 1)
                || Arrays.stream(centres).anyMatch(centre -> centre != 0);
    }

    /** A checkpoint's identity has a digest of these bytes, so their form must not change. */
    public byte[] toBytes() {
        return Texts.bytes(out -> {
            out.writeBoolean(features instanceof SparseIndices);
            out.writeInt(features.count());
            for (int i = 0; i < features.count(); i++) {
                if (features instanceof SparseIndices sparse) {
                    out.writeLong(sparse.index(i));
                } else {
                    Feature feature = ((NamedFeatures) features).list().get(i);
                    out.writeUTF(feature.column());
                    out.writeUTF(feature.kind().name());
                    out.writeUTF(feature.level());
                }
            }
            Texts.write(classes, out);
            out.writeInt(centres.length);
            for (int i = 0; i < centres.length; i++) {
                out.writeDouble(means[i]);
                out.writeDouble(centres[i]);
                out.writeDouble(scales[i]);
            }
            out.writeDouble(weightScale);
            if (features instanceof NamedFeatures named) {
                Texts.write(named.missingWords(), out);
            }
        });
    }

    public static Encoding fromBytes(byte[] bytes) throws IOException {
        DataInput in = Texts.input(bytes);
        boolean isSparse = in.readBoolean();
        Features indices = isSparse ? readIndices(in) : null;
        List<Feature> names = isSparse ? List.of() : readNames(in);
        List<String> classes = Texts.read(in);
        double[] means = new double[in.readInt()];
        double[] centres = new double[means.length];
        double[] scales = new double[means.length];
        for (int i = 0; i < means.length; i++) {
            means[i] = in.readDouble();
            centres[i] = in.readDouble();
            scales[i] = in.readDouble();
        }
        double weightScale = in.readDouble();
        Features features =
                indices != null ? indices : new NamedFeatures(names, Texts.read(in), null, feature -> means[feature]);
        return new Encoding(features, classes, means, centres, scales, weightScale);
    }

    private static Features readIndices(DataInput in) throws IOException {
        long[] indices = new long[in.readInt()];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = in.readLong();
        }
        return new SparseIndices(indices);
    }

    private static List<Feature> readNames(DataInput in) throws IOException {
        List<Feature> features = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            features.add(new Feature(in.readUTF(), Feature.Kind.valueOf(in.readUTF()), in.readUTF()));
        }
        return features;
    }
}
