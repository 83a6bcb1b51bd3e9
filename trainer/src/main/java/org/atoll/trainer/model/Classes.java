package org.atoll.trainer.model;

/** The two labels of a classifier. A score above zero means {@code positive}. */
public record Classes(int positive, int negative) {}
