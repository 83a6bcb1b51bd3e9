package org.atoll.tasks.internal.storage;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Folders such as {@code year=2024}, which give a value to every row below them, as Hive and Spark write them. Only
 * those below an input's root count. A listed file that has any has {@code /./} in its path where the root ends. That
 * path names the same file, and takes the root along to whichever process reads it.
 */
public final class PartitionFolders {
    private static final String ROOT_END = "/./";
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

    private PartitionFolders() {}

    /** Returns the names of a listed file's partition folders, outermost first. */
    public static List<String> of(String file) {
        int rootEnd = file.lastIndexOf(ROOT_END);
        return rootEnd < 0 ? List.of() : in(file.substring(rootEnd));
    }

    /** Returns their values by column, outermost first. A null is empty. */
    public static Map<String, String> values(String file, Refusal refusal) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String folder : of(file)) {
            String[] parts = folder.split("=", 2);
            if (values.put(unescape(parts[0]), parts[1].equals(NULL) ? "" : unescape(parts[1])) != null) {
                throw refusal.of(file + " is in two folders that give one column a value. Rename one of them.");
            }
        }
        return Collections.unmodifiableMap(values);
    }

    /**
     * Returns the path under which a file is listed.
     *
     * @param depth how many of the path's last names, the file's own among them, are below the input's root
     */
    static String mark(String file, long depth) {
        int rootEnd = file.length();
        for (long i = 0; i < depth; i++) {
            rootEnd = Math.max(0, file.lastIndexOf('/', rootEnd - 1));
        }
        String below = withoutDots(file.substring(rootEnd));
        if (!in(below).isEmpty()) {
            return withoutDots(file.substring(0, rootEnd) + "/") + "." + below;
        }
        // A path that was given as ./split=test/rows.csv must not look as if its root ended at the dot.
        return of(file).isEmpty() ? file : withoutDots(file);
    }

    private static List<String> in(String path) {
        return Arrays.stream(path.substring(0, path.lastIndexOf('/') + 1).split("/"))
                .filter(name -> name.indexOf('=') > 0)
                .toList();
    }

    private static String withoutDots(String path) {
        return path.replaceAll("/\\.(?=/)", "");
    }

    /** Unlike in a URL's query, a plus sign and a lone percent sign stand for themselves. */
    private static String unescape(String text) {
        return ESCAPES.matcher(text)
                .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), StandardCharsets.UTF_8)));
    }
}
