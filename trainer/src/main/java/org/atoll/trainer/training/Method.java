package org.atoll.trainer.training;

import org.atoll.tasks.BadInputException;

/** The optimisers that a user can choose. */
public enum Method {
    NEWTON("lbfgs"),
    GD("gd");

    private final String storedName;

    Method(String storedName) {
        this.storedName = storedName;
    }

    /** Returns the one that {@code --optimizer} names. */
    public static Method named(String option) {
        return switch (option) {
            case "newton", "lbfgs" -> NEWTON;
            case "gd" -> GD;
            default -> throw new BadInputException("--optimizer must be newton or gd, not '" + option + "'.");
        };
    }

    /** Returns the name that checkpoints know it by. */
    String storedName() {
        return storedName;
    }
}
