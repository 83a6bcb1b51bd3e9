package org.atoll.driver.internal.spec;

import java.util.List;
import java.util.regex.Pattern;

/**
 * What the live page says that a job is. It has no argument, and no whole path.
 *
 * @param command such as {@code bgd}; empty for a job that a program has started
 * @param data what its inputs are called
 */
public record JobTitle(String name, String command, List<String> data) {
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    /** Returns the last part of a path. A pattern alone says little, so it comes with its folder's name. */
    public static String nameOf(String path) {
        List<String> parts = List.of(path.split("/+"));
        int first = Math.max(0, parts.size() - 1);
        while (first > 0 && WILDCARD.matcher(parts.get(first)).find()) {
            first--;
        }
        return String.join("/", parts.subList(first, parts.size()));
    }

    /** Returns the title that anyone may read. */
    public JobTitle withoutFolders() {
        return new JobTitle(
                name,
                command,
                data.stream()
                        .map(each -> each.replaceFirst("(?s).*/", "files that match "))
                        .toList());
    }
}
