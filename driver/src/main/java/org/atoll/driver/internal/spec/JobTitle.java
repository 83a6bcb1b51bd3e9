package org.atoll.driver.internal.spec;

import java.util.List;

/**
 * What the live page says that a job is. Anyone may read that, so it has no argument, and no folder's name.
 *
 * @param command such as {@code bgd}; empty for a job that a program has started
 * @param data the last part of the path of each of its first inputs
 */
public record JobTitle(String name, String command, List<String> data) {}
