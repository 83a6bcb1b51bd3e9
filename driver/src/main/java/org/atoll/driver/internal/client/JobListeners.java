package org.atoll.driver.internal.client;

import java.net.URI;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.atoll.driver.internal.events.LoggedEvent;

/** Those who hear of a job as it runs. {@code Job} documents each. */
public record JobListeners(BiConsumer<String, Path> submitted, Consumer<URI> page, Consumer<LoggedEvent> events) {}
