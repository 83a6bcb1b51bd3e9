package org.atoll.driver.internal.reef;

/** Today's Avro and Protocol Buffers distrust classes that were generated in 2017, as REEF's were. */
public final class LegacyLibraries {
    private static final String AVRO_PACKAGES = "org.apache.avro.SERIALIZABLE_PACKAGES";

    private LegacyLibraries() {}

    /** Must run before either library is first used. */
    public static void allow() {
        String trusted = System.getProperty(AVRO_PACKAGES);
        System.setProperty(AVRO_PACKAGES, trusted == null ? "org.apache.reef" : trusted + ",org.apache.reef");
        // The warning is about hostile messages, and only peers that know the job's secret can send any.
        System.setProperty("com.google.protobuf.use_unsafe_pre22_gencode", "true");
    }
}
