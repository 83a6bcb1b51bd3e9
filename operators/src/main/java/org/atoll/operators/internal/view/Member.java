package org.atoll.operators.internal.view;

import org.atoll.operators.internal.net.Address;

/** One attempt of a task, and where its peers reach it. */
public record Member(String task, int attempt, Address address) {}
