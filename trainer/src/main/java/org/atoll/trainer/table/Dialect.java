package org.atoll.trainer.table;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.commons.csv.CSVFormat;

/**
 * What a text table does not say of itself.
 *
 * @param delimiter one character; empty to take the comma, semicolon or tab that the header has
 * @param backslashEscapes whether a quote inside quotes follows a backslash, as Spark writes it
 * @param encoding that of a file with no byte-order mark
 * @param missingWords what stands for a missing cell, beside the usual words
 * @param dateFormat a pattern of {@code DateTimeFormatter}; empty for none
 */
public record Dialect(
        String delimiter,
        boolean decimalComma,
        boolean backslashEscapes,
        String encoding,
        List<String> missingWords,
        String dateFormat) {
    public static final Dialect DEFAULT = new Dialect("", false, false, "UTF-8");

    public Dialect(String delimiter, boolean decimalComma, boolean backslashEscapes, String encoding) {
        this(delimiter, decimalComma, backslashEscapes, encoding, List.of(), "");
    }

    public void writeTo(DataOutput out) throws IOException {
        out.writeUTF(delimiter);
        out.writeBoolean(decimalComma);
        out.writeBoolean(backslashEscapes);
        out.writeUTF(encoding);
        Texts.write(missingWords, out);
        out.writeUTF(dateFormat);
    }

    public static Dialect readFrom(DataInput in) throws IOException {
        return new Dialect(
                in.readUTF(), in.readBoolean(), in.readBoolean(), in.readUTF(), Texts.read(in), in.readUTF());
    }

    CSVFormat format(char separator) {
        return CSVFormat.RFC4180
                .builder()
                .setDelimiter(separator)
                .setEscape(backslashEscapes ? Character.valueOf('\\') : null)
                .setIgnoreSurroundingSpaces(true)
                .get();
    }
}
