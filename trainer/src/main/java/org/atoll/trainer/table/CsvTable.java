package org.atoll.trainer.table;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.atoll.tasks.BadInputException;
import org.atoll.tasks.files.FilePart;
import org.atoll.trainer.libsvm.Excerpt;
import org.atoll.trainer.model.Cells;

/** A table of text, with commas, semicolons or tabs between its cells. */
final class CsvTable extends Table {
    private static final Pattern DECIMAL_COMMA = Pattern.compile(
            "\\(?[-+]?\\p{Sc}?\\h*-?(\\d*|\\d{1,3}(\\.\\d{3})+),\\d+([eE][-+]?\\d+)?\\h*[%\\p{Sc}]?\\)?");

    private final Dialect dialect;
    private final CsvHeader header;
    private final CsvScanner scanner;

    /** As far as they are known. */
    private final long linesAbove;

    private long skip;

    /** What is to be skipped beyond a part in which no row starts. */
    private long laterSkip;

    private long line = 1;
    private long repeatedHeaders;
    private boolean keepsEmptyRows;
    private boolean isEmptyRow;

    /** Takes over a stream that is at the file's start. */
    CsvTable(InputStream content, TableShard shard, Cut cut, Dialect dialect, List<String> wanted) throws IOException {
        super(shard.file());
        this.dialect = dialect;
        linesAbove = Math.max(0, cut.linesAbove());
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(content)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        Charset charset = Charset.forName(Objects.requireNonNullElse(bytes.getBOMCharsetName(), dialect.encoding()));
        int markBytes = bytes.hasBOM() ? bytes.getBOM().length() : 0;
        CsvScanner top = new CsvScanner(new InputStreamReader(bytes, charset), null, this::where);
        header = CsvHeader.find(top, file, dialect, wanted);
        FilePart part = shard.part();
        if (part == null) {
            scanner = top;
        } else {
            top.close();
            scanner = scannerOf(part, charset, markBytes);
        }
        scanner.use(header.delimiter(), dialect.backslashEscapes());
        try {
            if (!shard.startsFile()) {
                skipTo(cut);
            }
            for (int read = 0; part != null && shard.startsFile() && read < header.lines(); read++) {
                scanner.readLine();
            }
        } catch (IOException | RuntimeException e) {
            scanner.close();
            throw e;
        }
    }

    private CsvScanner scannerOf(FilePart part, Charset charset, int markBytes) throws IOException {
        LineRange lines = LineRange.of(part, charset, markBytes, header.names().size());
        return new CsvScanner(
                new InputStreamReader(part.open(lines.start(), lines.end() - lines.start()), charset),
                () -> new InputStreamReader(part.open(lines.end()), charset),
                this::where);
    }

    private void skipTo(Cut cut) throws IOException {
        if (cut.equals(Cut.IN_QUOTES)) {
            scanner.skipQuotedRow();
            skip = scanner.characters();
        } else {
            laterSkip = scanner.skip(cut.skip());
            skip = cut.skip();
        }
    }

    @Override
    List<String> columns() {
        return header.names();
    }

    @Override
    boolean next() throws IOException {
        while (readRecord()) {
            isEmptyRow = scanner.isBlankRow();
            if (isHeader()) {
                repeatedHeaders++;
            } else if (!isEmptyRow) {
                checkLength();
                checkInchMarks();
                return true;
            } else if (keepsEmptyRows && !isBlankLine()) {
                return true;
            }
        }
        return false;
    }

    @Override
    void keepEmptyRows() {
        keepsEmptyRows = true;
    }

    @Override
    boolean isEmptyRow() {
        return isEmptyRow;
    }

    @Override
    String text(int column) {
        return isEmptyRow ? "" : scanner.text(column);
    }

    @Override
    double plainNumber(int column) {
        return isEmptyRow || dialect.decimalComma() ? Double.NaN : scanner.number(column);
    }

    /** Quotes around blanks and a word say nothing of the word. */
    @Override
    boolean isQuoted(int column) {
        return !isEmptyRow && scanner.isQuoted(column) && Cells.isMissingValue(text(column));
    }

    @Override
    String respell(int column, String cell) {
        if (cell.indexOf('\ufffd') >= 0) {
            throw refusal(column, "this is not " + dialect.encoding() + " text. Give --encoding, such as windows-1252");
        } else if (dialect.decimalComma() && DECIMAL_COMMA.matcher(cell).matches()) {
            // Further zeros tell the decimals of an amount in euros from thousands.
            return cell.replace(".", "").replaceFirst(",(\\d+)", cell.contains("€") ? ".$1" + "000" : ".$1");
        } else if (dialect.decimalComma() && cell.contains(".") && !Double.isNaN(Cells.number(cell))) {
            throw refusal(column, "under --decimal-comma, a point may mark thousands or decimals. Write it otherwise");
        }
        return cell.indexOf('\r') < 0 ? cell : cell.replace("\r\n", "\n");
    }

    @Override
    Location row() {
        return new Location(file + ", line ", line, "");
    }

    @Override
    Extent extent(TableShard shard) {
        return new Extent(shard.number(), shard.startsFile(), skip, scanner.overrun() + laterSkip, scanner.lineEnds());
    }

    @Override
    List<String> notes() {
        return header.linesAbove() == 0
                ? List.of()
                : List.of(file + ": the header is in line " + header.lines() + ", and what is above it was skipped");
    }

    @Override
    long repeatedHeaders() {
        return repeatedHeaders;
    }

    @Override
    public void close() throws IOException {
        scanner.close();
    }

    private boolean readRecord() throws IOException {
        line = linesAbove + scanner.lineEnds() + 1;
        return scanner.nextRow();
    }

    private boolean isBlankLine() {
        return scanner.cells() == 1 && !scanner.isQuoted(0) && scanner.text(0).isEmpty();
    }

    private boolean isHeader() {
        // Most rows lack the first name's first character, and so need no string.
        boolean same = scanner.cells() == columns().size()
                && (columns().get(0).isEmpty()
                        || scanner.contains(0, columns().get(0).charAt(0)));
        for (int i = 0; same && i < scanner.cells(); i++) {
            // After a byte-order mark, a quote is no longer at the start of its cell.
            String name = CsvHeader.name(scanner.text(i));
            same = name.equals(columns().get(i))
                    || (i == 0 && name.equals('"' + columns().get(0) + '"'));
        }
        return same;
    }

    /** Those who write tabs often do not quote, and two inch marks then make one cell of all the rows between them. */
    private void checkInchMarks() {
        int cells = scanner.cells();
        for (int column = 0; header.delimiter() == '\t' && scanner.hasLineFeed() && column < cells; column++) {
            String cell = scanner.text(column);
            long lineEnds = cell.indexOf('\n') < 0
                    ? 0
                    : cell.chars().filter(c -> c == '\n').count();
            if (lineEnds > 0 && cell.chars().filter(c -> c == '\t').count() >= lineEnds * Math.max(1, cells - 1)) {
                throw refusal(
                        column,
                        "its quotes enclose whole rows. Quote a cell that begins with a quote, and double that");
            }
        }
    }

    private void checkLength() {
        int wanted = columns().size();
        int cells = scanner.cells();
        if (cells != wanted) {
            String row = IntStream.range(0, cells)
                    .mapToObj(scanner::text)
                    .collect(Collectors.joining(String.valueOf(header.delimiter())));
            throw new BadInputException(where() + ", column " + (Math.min(cells, wanted) + 1) + ", "
                    + Excerpt.of(row) + ": the row has "
                    + cells + " cells, and the header " + wanted + ". Give every row a cell for each column, and"
                    + " quote one that holds the delimiter; or see --delimiter and --backslash-escapes.");
        }
    }
}
