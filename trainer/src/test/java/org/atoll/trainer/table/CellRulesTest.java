package org.atoll.trainer.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.atoll.examples.model.Model;
import org.atoll.tasks.BadInputException;
import org.atoll.trainer.model.Cells;
import org.atoll.trainer.model.FittedModel;
import org.atoll.trainer.model.Times;
import org.atoll.trainer.passes.Loss;
import org.atoll.trainer.table.TableOptions.Scaling;
import org.atoll.trainer.training.InMemoryJob;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cell is read as its writer meant it, or refused. The right values are from the formulas that made the tables. */
class CellRulesTest {
    @TempDir
    Path folder;

    private static Path table(String name) throws URISyntaxException {
        return Path.of(CellRulesTest.class.getResource("cells/" + name).toURI());
    }

    private static TableOptions options(String label, Scaling scaling, Dialect dialect, String... categorical) {
        return new TableOptions(label, "", "", List.of(), List.of(categorical), List.of(), scaling, dialect, "", "");
    }

    /** With the defaults of a command that names no penalty. */
    private static InMemoryJob.Outcome train(Path rows, Loss loss, TableOptions options) throws Exception {
        return new InMemoryJob(InMemoryJob.settings(loss, 1e-4, 0), options).train(1, rows);
    }

    private static InMemoryJob.Outcome regress(Path rows, String label) throws Exception {
        return train(rows, Loss.SQUARED_ERROR, options(label, Scaling.SMALL_UNITS, Dialect.DEFAULT));
    }

    private Path file(String lines) throws Exception {
        return Files.writeString(Files.createTempFile(folder, "", ".csv"), lines.replace('~', '\n'));
    }

    private static Model model(String text) throws Exception {
        return Model.read(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), "model");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            line.csv        | y     | SMALL_UNITS | line.new.csv      | 0.01 | 102 111 120
            line.csv        | y     | STANDARD    | line.new.csv      | 0.01 | 102 111 120
            nearconst.csv   | y     | STANDARD    | nearconst.new.csv | 0.1  | 10 10 10 10
            flag.csv        | y     | SMALL_UNITS | flag.new.csv      | 0.1  | 202 202 202 202 102 102 102
            city.csv        | y     | SMALL_UNITS | city.new.csv      | 0.1  | 1000 1010 1020 1010 1010
            mostly-NULL.csv | y     | SMALL_UNITS | mostly.new.csv    | 0.1  | 530 535 985
            region.csv      | y     | SMALL_UNITS | region.new.csv    | 0.1  | 100 10
            percent.csv     | y     | SMALL_UNITS | percent.new.csv   | 0.1  | 195 194 51
            zip.csv         | y     | SMALL_UNITS | zip.new.csv       | 0.1  | 300 300 300 100
            dates.csv       | sales | SMALL_UNITS | dates.next.csv    | 0.1  | 400 405 410 410 415 420 420 425 430
            """)
    void aRegressionGivesTheRightValues(
            String rows, String label, Scaling scaling, String others, double error, String right) throws Exception {
        FittedModel model = train(table(rows), Loss.SQUARED_ERROR, options(label, scaling, Dialect.DEFAULT))
                .model();
        assertThat(Scoring.of(model, table(others), Dialect.DEFAULT).values())
                .containsExactly(
                        Stream.of(right.split(" "))
                                .mapToDouble(Double::parseDouble)
                                .toArray(),
                        within(error));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rare.csv             | STANDARD    |     | rare.csv               | 0.9
            flag.parquet         | SMALL_UNITS |     | flag_pandas.csv        | 1
            ts_us.parquet        | SMALL_UNITS |     | day_pandas.csv         | 1
            ts_us.parquet        | SMALL_UNITS |     | int96.parquet          | 1
            bigint_level.parquet | SMALL_UNITS | zip | bigfloat_level.parquet | 1
            """)
    void aClassifierHasTheRightAccuracy(
            String rows, Scaling scaling, String categorical, String others, double accuracy) throws Exception {
        TableOptions options = options(
                "y", scaling, Dialect.DEFAULT, Stream.ofNullable(categorical).toArray(String[]::new));
        FittedModel model = train(table(rows), Loss.LOGISTIC, options).model();
        assertThat(Scoring.of(model, table(others), Dialect.DEFAULT)
                        .evaluation()
                        .figures())
                .containsEntry("accuracy", accuracy);
    }

    @Test
    void aColumnsUnitDoesNotDecideTheFit() throws Exception {
        assertThat(regress(table("small.csv"), "y").model().weights()[0]).isCloseTo(5000, within(1.0));
    }

    @Test
    void aBlankCountsAsTheMeanAndIsCounted() throws Exception {
        Scoring scoring =
                Scoring.of(regress(table("house.csv"), "price").model(), table("house.blank.csv"), Dialect.DEFAULT);
        assertThat(scoring.scores().subList(1, 3))
                .allSatisfy(price -> assertThat(price).isCloseTo(325_025, within(1.0)));
        assertThat(scoring.evaluation().figures()).containsEntry("blanks", Map.of("built", 2L));
        assertThat(scoring.evaluation().warning().orElseThrow()).contains("2 in \"built\"");
    }

    @Test
    void aRowThatWeighsNothingHasNoPartInTheScaling() throws Exception {
        TableOptions options = new TableOptions(
                "y", "w", "", List.of(), List.of(), List.of(), Scaling.STANDARD, Dialect.DEFAULT, "", "");
        assertThat(train(table("zerow.csv"), Loss.SQUARED_ERROR, options)
                        .model()
                        .weights()[0])
                .isCloseTo(2, within(1e-3));
    }

    @Test
    void oneInstantHasOneScoreInEveryKindOfFile() throws Exception {
        FittedModel model = regress(table("ts_us.parquet"), "y").model();
        List<Double> scores =
                Scoring.of(model, table("ts_us.parquet"), Dialect.DEFAULT).scores();
        assertThat(Scoring.of(model, table("int96.parquet"), Dialect.DEFAULT).scores())
                .isEqualTo(scores);
        assertThat(Scoring.of(model, table("day_pandas.csv"), Dialect.DEFAULT).scores())
                .isEqualTo(scores.subList(0, 40));
    }

    @Test
    void thousandsAndAccentsThatAreWrittenOtherwiseMeanTheSame() throws Exception {
        FittedModel model = regress(file("x,town,y~1000.5,Ås,1~2000.5,Oslo,2~1500.5,Ås,5"), "y")
                .model();
        assertThat(Scoring.of(model, file("x,town~\"1,000.5\",A\u030as"), Dialect.DEFAULT)
                        .scores())
                .isEqualTo(Scoring.of(model, file("x,town~1000.5,Ås"), Dialect.DEFAULT)
                        .scores());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dd-MMM-yy             | 15-JAN-65               | 1965-01-15
            d/M/yy                | 10/12/23                | 2023-12-10
            yyyy-MM               | 2024-03                 | 2024-03-01
            yyyy-MM-dd HH:mm:ss z | 2024-01-13 10:00:00 EST | 2024-01-13T15:00Z
            dd/MM/yyyy            | 31/02/2024              |
            d/M/y                 | 10/12/23                |
            """)
    void aDateFormatReadsTheDateOrRefusesIt(String pattern, String cell, String iso) {
        assertThat(new DateFormat(pattern).toIso(cell).map(Times::days))
                .isEqualTo(Optional.ofNullable(iso).map(Times::days));
    }

    @ParameterizedTest
    @ValueSource(strings = {"dd/MM/yyyy hh:mm", "dd/mm/yyyy", "dd/mm/yyyy HH:mm"})
    void aDateFormatThatLosesAFieldIsRefused(String pattern) {
        assertThatThrownBy(() -> DateFormat.check(pattern)).hasMessageContaining("is no pattern");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $(5.00)   | -5
            ($5)      | -5
            $ -       | 0
            1,234,567 | 1234567
            1,234     | NaN
            """)
    void accountantsSpellings(String cell, double value) {
        assertThat(Double.compare(Cells.number(cell), value)).as(cell).isZero();
    }

    @Test
    void aTimeOfDayIsNoDateAndAThirdValueOfABooleanIsCounted() throws Exception {
        FittedModel model = regress(file("at,on,y~08:00,true,8~12:00,false,12~18:00,true,18"), "y")
                .model();
        assertThatThrownBy(() -> Scoring.of(model, file("at,on~1899-12-30 12:00,true"), Dialect.DEFAULT))
                .hasMessageContaining("a time with no date");
        assertThat(Scoring.of(model, file("at,on~12:00\u00a0,-1"), Dialect.DEFAULT)
                        .evaluation()
                        .figures())
                .containsEntry("new_levels", Map.of("on", 1L));
    }

    @Test
    void oneLevelInTwoSpellingsDrawsAWarning() throws Exception {
        InMemoryJob job = new InMemoryJob(InMemoryJob.settings(Loss.LOGISTIC, 1e-4, 0), InMemoryJob.label("y"));
        job.train(1, file("town,y~Rome,0~ROME,1~Oslo,1"));
        assertThat(job.warnings).singleElement().asString().contains("\"ROME\" and \"Rome\"");
    }

    @Test
    void moneyIsNumeric() throws Exception {
        InMemoryJob job = new InMemoryJob(InMemoryJob.settings(Loss.LOGISTIC, 1e-4, 0), InMemoryJob.label("y"));
        job.train(1, table("excel_currency.csv"));
        assertThat(job.report).contains("Column \"x\": numeric");
    }

    @Test
    void aMissingLabelAndInchMarksAreRefused() {
        assertThatThrownBy(() -> train(table("labelna.csv"), Loss.SOFTMAX, InMemoryJob.label("y")))
                .hasMessageContainingAll("line 2", "N/A", "no label");
        assertThatThrownBy(() -> regress(table("inch_quotes.tsv"), "y"))
                .hasMessageContainingAll("line 2", "whole rows");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            x,y~01/02/2024,1~25/02/2024,2 | line 2 | --date-format
            x,y~1/25/24,1~1/26/24,2       | line 2 | --date-format
            x,y~2024-01-01,1~45292,2      | line 2 | a date or time among cells of another kind
            x,y~€1.234,1~€2.500,2         | line 2 | may mark thousands
            x;y~13,5%;1~14,5%;2           | line 2 | --decimal-comma
            x,y~1,1~2,2~#DIV/0!,3         | line 4 | --missing
            """)
    void whatIsAmbiguousIsRefused(String rows, String place, String remedy) {
        assertThatThrownBy(() -> regress(file(rows), "y"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(place, remedy);
    }

    @Test
    void aNumberIsNoDateAndADateMustHaveTheFormatThatIsGiven() throws Exception {
        FittedModel model = regress(table("dates.csv"), "sales").model();
        assertThatThrownBy(() -> Scoring.of(model, file("day,shop~45322,a"), Dialect.DEFAULT))
                .hasMessageContaining("only dates or times");
        Dialect dayFirst = new Dialect("", false, false, "UTF-8", List.of(), "d/M/yyyy");
        assertThatThrownBy(() -> Scoring.of(model, file("day,shop~1/31/2024,a"), dayFirst))
                .hasMessageContaining("--date-format");
    }

    @Test
    void aModelKeepsTheUsersWordsForMissing() throws Exception {
        Dialect sentinel = new Dialect("", false, false, "UTF-8", List.of("-999"), "");
        Model model =
                model(train(file("x,y~1,10~3,30~-999.0,20"), Loss.SQUARED_ERROR, options("y", Scaling.NONE, sentinel))
                        .text());
        assertThat(model.predict(Map.of("x", -999)).score()).isCloseTo(20, within(0.01));
    }

    @Test
    void aModelsWordsForMissingHoldInEveryCellThatIsScored() throws Exception {
        Dialect sentinels = new Dialect("", false, false, "UTF-8", List.of("-999", "1900-01-01", "99/99/9999"), "");
        Path rows = file("x,day,y~1,2024-01-01,10~3,2024-01-05,30~2,2024-01-02,25~-999,1900-01-01,20");
        FittedModel model = train(rows, Loss.SQUARED_ERROR, options("y", Scaling.NONE, sentinels))
                .model();
        Dialect european = new Dialect(";", true, false, "UTF-8", List.of(), "d/M/yyyy");

        Scoring scored = Scoring.of(model, file("x;day;y~;;20~-999,0;1/1/1900;20~-999.0;99/99/9999;-999"), european);

        assertThat(scored.scores()).hasSize(3).containsOnly(scored.scores().get(0));
        assertThat(scored.evaluation().totals().labelled()).isEqualTo(2);
    }

    @Test
    void aNumberForMissingMayHaveADecimalComma() throws Exception {
        Dialect commas = new Dialect(";", true, false, "UTF-8", List.of("-999"), "");
        var options = options("y", Scaling.NONE, commas);
        var blank = train(file("x;y~1,5;10~3,5;30~;20"), Loss.SQUARED_ERROR, options);
        var sentinel = train(file("x;y~1,5;10~3,5;30~-999,0;20"), Loss.SQUARED_ERROR, options);
        assertThat(sentinel.text()).isEqualTo(blank.text());
    }

    @Test
    void aProgramsObjectsMeanWhatCellsDo() throws Exception {
        Model model = model(regress(table("dates.csv"), "sales").text());
        assertThat(model.predict(Map.of("Day", LocalDate.of(2024, 1, 31), "shop", "B"))
                        .score())
                .isCloseTo(405, within(0.1));
    }

    @Test
    void aModelOfVersion1PredictsAsItDidAndRefusesABlankThatItHasNoMeanFor() throws Exception {
        Model model = model("""
                {"format": "atoll-model", "version": 1, "loss": "squaredError", "label": "y", "classes": [],
                 "intercept": [1], "features": [
                  {"column": "flag", "level": "", "weights": [20]},
                  {"column": "flag", "level": "NULL", "weights": [30]},
                  {"column": "flag", "level": "True", "weights": [10]}, {"column": "x", "weights": [2]}]}
                """);
        assertThat(Stream.of("True", "true", "NA", "NULL")
                        .map(flag -> model.predict(Map.of("flag", flag, "x", 1)).score()))
                .containsExactly(13.0, 3.0, 23.0, 33.0);
        assertThatThrownBy(() -> model.predict(Map.of("flag", "True", "x", ""))).hasMessageContaining("no mean");
        assertThatThrownBy(() -> model.predict(Collections.singletonMap("flag", "True")))
                .hasMessageContaining("no column");
    }
}
