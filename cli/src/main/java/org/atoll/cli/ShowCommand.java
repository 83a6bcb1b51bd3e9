package org.atoll.cli;

import java.util.AbstractList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.atoll.driver.command.Subcommand;
import org.atoll.driver.command.Terminal;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.model.Effect;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.ModelReader;
import org.atoll.trainer.model.Numbers;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code atoll show}. */
@Command(
        name = "show",
        description = "Prints a model's coefficients by name, the largest effects first.",
        footerHeading = "%nExamples:%n",
        footer = {"  atoll show churn.model --top 10", "  atoll show churn.model --csv > coefficients.csv"})
public final class ShowCommand implements Subcommand {
    private static final int TEXT_ROWS = 50;
    private static final String INTERCEPT = "(intercept)";

    /** What a spreadsheet would run, even in quotes. A negative number is harmless. */
    private static final Pattern FORMULA = Pattern.compile("(?!-[0-9.]+$)\\s*[-=+@].*", Pattern.DOTALL);

    @Parameters(paramLabel = "MODEL", description = "A model of Atoll or LIBLINEAR.")
    private String path;

    @Option(
            names = "--top",
            paramLabel = "N",
            description = "Prints only the N largest (default: " + TEXT_ROWS + " as text, and all as CSV or JSON).")
    private @Nullable Integer top;

    @Option(names = "--csv", description = "Prints CSV with a header.")
    private boolean csv;

    @Option(names = "--json", description = "Prints one JSON object.")
    private boolean json;

    @Override
    public void run(Terminal terminal) {
        if (csv && json) {
            throw new BadInputException("Give only one of --csv and --json.");
        } else if (top != null && top < 1) {
            throw new BadInputException("--top must be at least 1, not " + top + ".");
        }
        FittedModel model = ModelReader.read(path);
        List<Effect> effects =
                Effect.largest(model, Objects.requireNonNullElse(top, csv || json ? Integer.MAX_VALUE : TEXT_ROWS));
        if (json) {
            terminal.json(fields(model, effects));
        } else if (csv) {
            printCsv(model, effects, terminal);
        } else {
            printText(model, effects, terminal);
        }
    }

    private static void printText(FittedModel model, List<Effect> effects, Terminal terminal) {
        boolean isScaled = Effect.isScaled(model);
        TextTable table = new TextTable("FEATURE", "CLASS", "WEIGHT", "FACTOR", "EFFECT");
        effects.forEach(each -> table.add(
                each.name(),
                each.className(),
                rounded(each.weight()),
                factor(each, model),
                isScaled ? rounded(each.effect()) : ""));
        intercepts(model)
                .forEach(each ->
                        table.add(each.name(), each.className(), rounded(each.weight()), factor(each, model), ""));
        terminal.out(table.toString());
        terminal.out("\n" + Effect.explanation(model));
        long all = Effect.fitted(model).count();
        if (effects.size() < all) {
            terminal.out(
                    "These are " + effects.size() + " of " + all + " weights. --top N, --csv and --json print more.");
        }
    }

    private static String factor(Effect each, FittedModel model) {
        return model.family().hasLogLink() ? rounded(model.family().mean(each.weight())) : "";
    }

    private static void printCsv(FittedModel model, List<Effect> effects, Terminal terminal) {
        boolean isScaled = Effect.isScaled(model);
        terminal.out("name,column,class,weight,effect");
        effects.forEach(each -> terminal.out(csvLine(each, isScaled)));
        intercepts(model).forEach(each -> terminal.out(csvLine(each, false)));
        terminal.err(Effect.explanation(model));
    }

    private static String csvLine(Effect each, boolean hasEffect) {
        return String.join(
                ",",
                cell(each.name()),
                cell(each.column()),
                cell(each.className()),
                Numbers.text(each.weight()),
                hasEffect ? Numbers.text(each.effect()) : "");
    }

    /** Text is always quoted, since a spreadsheet may split at other marks than the comma. */
    private static String cell(String text) {
        String safe = Terminal.safe(text).replace("\"", "\"\"");
        return safe.isEmpty() ? "" : (FORMULA.matcher(safe).matches() ? "\"'" : "\"") + safe + '"';
    }

    private static Map<String, Object> fields(FittedModel model, List<Effect> effects) {
        boolean isScaled = Effect.isScaled(model);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("classes", model.classes());
        fields.put("intercept", intercepts(model).map(Effect::weight).toList());
        if (model.family().hasLogLink()) {
            fields.put("link", "log");
        }
        if (!model.origin().offset().isEmpty()) {
            fields.put("offset", model.origin().offset());
        }
        fields.put("order", isScaled ? "effect" : "weight");
        fields.put("coefficients", new AbstractList<Map<String, Object>>() {
            @Override
            public Map<String, Object> get(int rank) {
                return coefficient(effects.get(rank), isScaled);
            }

            @Override
            public int size() {
                return effects.size();
            }
        });
        return fields;
    }

    private static Map<String, Object> coefficient(Effect each, boolean hasEffect) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", each.name());
        fields.put("column", each.column());
        if (!each.className().isEmpty()) {
            fields.put("class", each.className());
        }
        fields.put("weight", each.weight());
        if (hasEffect) {
            fields.put("effect", each.effect());
        }
        return fields;
    }

    private static Stream<Effect> intercepts(FittedModel model) {
        return IntStream.range(0, model.intercepts().length)
                .mapToObj(k -> new Effect(
                        INTERCEPT,
                        "",
                        model.outputs() == 1 ? "" : model.classes().get(k),
                        model.intercepts()[k],
                        0));
    }

    /** A space in place of a plus keeps the digits in line. */
    private static String rounded(double value) {
        return value == 0 ? " 0" : String.format(Locale.ROOT, "% .6g", value);
    }
}
