package org.atoll.cli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.atoll.driver.command.Terminal;

/** Text in aligned columns. Each cell is made one harmless line, so no user's text can pose as a row. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();

    TextTable(String... headings) {
        add(headings);
    }

    void add(String... cells) {
        rows.add(Arrays.stream(cells).map(Terminal::safe).toList());
    }

    /** Leaves out the columns that have nothing below their heading. */
    @Override
    public String toString() {
        List<StringBuilder> lines =
                rows.stream().map(row -> new StringBuilder()).toList();
        for (int column = 0; column < rows.get(0).size(); column++) {
            List<String> cells = column(column);
            if (cells.stream().skip(1).anyMatch(cell -> !cell.isEmpty())) {
                int width = cells.stream().mapToInt(String::length).max().orElse(0) + 2;
                for (int row = 0; row < cells.size(); row++) {
                    lines.get(row)
                            .append(cells.get(row))
                            .append(" ".repeat(width - cells.get(row).length()));
                }
            }
        }
        return lines.stream().map(line -> line.toString().stripTrailing()).collect(Collectors.joining("\n"));
    }

    private List<String> column(int index) {
        return rows.stream().map(row -> row.get(index)).toList();
    }
}
