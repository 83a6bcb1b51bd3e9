package org.atoll.cli.bgd;

import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.model.Evaluation;
import org.atoll.trainer.passes.Decoder;
import org.atoll.trainer.passes.Encoder;
import org.atoll.trainer.training.Settings;

/**
 * What the rows of {@code --test} need of a model. The client finds it out before the job starts, and the master checks
 * it before it trains, so that a bad test file costs no training and replaces no model.
 *
 * @param labels the first row with each label, as far as the limit
 * @param indexZero the first row with index 0; empty if there is none
 * @param tables the names of the files, if they are tables. Those are checked row by row, and need no labels here
 */
record TestSet(Map<String, String> labels, String indexZero, List<String> tables) {
    /** Reads what {@link #encode} wrote; no text means no test rows. */
    static TestSet decode(String text) {
        Map<String, String> labels = new LinkedHashMap<>();
        if (text.isEmpty()) {
            return new TestSet(labels, "", List.of());
        }
        Decoder in = new Decoder(Base64.getDecoder().decode(text));
        for (int left = in.getInt(); left > 0; left--) {
            labels.put(in.getString(), in.getString());
        }
        String indexZero = in.getString();
        List<String> tables = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            tables.add(in.getString());
        }
        return new TestSet(labels, indexZero, tables);
    }

    String encode() {
        Encoder out = new Encoder().putInt(labels.size());
        labels.forEach((label, where) -> out.putString(label).putString(where));
        out.putString(indexZero).putInt(tables.size());
        tables.forEach(out::putString);
        return Base64.getEncoder().encodeToString(out.toBytes());
    }

    void checkAgainst(List<String> classes, Settings settings) {
        labels.forEach((label, where) -> {
            if (!classes.isEmpty() && !classes.contains(label)) {
                throw new BadInputException(where + ": " + Evaluation.objection(classes) + ".");
            }
        });
        if (!indexZero.isEmpty() && settings.indexBase().orElse(0) == 1) {
            throw new BadInputException(indexZero + ": index 0 contradicts --index-base 1."
                    + " The test rows must number their features as the training rows do.");
        }
    }
}
