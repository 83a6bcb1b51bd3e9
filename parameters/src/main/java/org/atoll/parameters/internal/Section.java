package org.atoll.parameters.internal;

/** The parts of the help that list a job's options, in their order. */
public enum Section {
    WORKERS("Workers"),
    OUTPUT("Output"),
    FAILURES("Failures and time limits"),
    NETWORK("Network"),
    PROCESSES("Processes"),
    CLUSTER("On a cluster"),
    /** For an option that only some commands have. Each of those declares the flag among its own. */
    NONE("");

    private final String heading;

    Section(String heading) {
        this.heading = heading;
    }

    public String heading() {
        return heading;
    }
}
