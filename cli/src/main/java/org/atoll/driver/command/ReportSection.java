package org.atoll.driver.command;

import java.util.List;

/**
 * A part of a job's result, for {@link JobOptions#recordReport}. Each has a title, and a note that says how to read it
 * and may be empty. All of its strings are shown as text.
 */
public sealed interface ReportSection {
    /** A few figures, set large. */
    record Facts(String title, String note, List<Fact> facts) implements ReportSection {}

    /** A figure, with a remark that may be empty. */
    record Fact(String name, String value, String remark) {}

    /**
     * A table whose first column names its rows.
     *
     * @param marked the index of the row that stands out, or -1
     */
    record Table(String title, String note, List<String> columns, List<List<String>> rows, int marked)
            implements ReportSection {}

    /**
     * Lines through points. A point that is not finite is left out.
     *
     * @param marks points to ring and label
     */
    record Plot(String title, String note, Axis x, Axis y, List<Line> lines, List<Mark> marks)
            implements ReportSection {}

    /** An axis. A logarithmic one shows 0 to the left of its least positive value. */
    record Axis(String label, boolean logarithmic) {}

    /** A line. One that is only there for reference is dashed. */
    record Line(String name, List<Point> points, boolean reference) {}

    /** A place in a plot. */
    record Point(double x, double y) {}

    /** A labelled place in a plot. */
    record Mark(Point at, String label) {}
}
