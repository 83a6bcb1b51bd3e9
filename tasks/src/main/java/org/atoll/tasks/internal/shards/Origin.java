package org.atoll.tasks.internal.shards;

import java.util.regex.Pattern;

/** Whose a class is, which decides how far a loader is followed into it. */
enum Origin {
    /** What Atoll injects, and loggers. These are always at work, and stand for the same thing in every attempt. */
    SERVICE,

    /** The JDK, Hadoop and REEF. Their code reaches the user's fields only by a callback or by reflection. */
    PLATFORM,

    /** A well-known library. Its code is followed, but its static fields are taken for constants and caches. */
    LIBRARY,

    /** The user's code, and any library that is not known. */
    PROGRAM;

    private static final Pattern SERVICES = Pattern.compile("(org\\.atoll\\.(core|operators|tasks)\\.internal"
            + "|org\\.slf4j|ch\\.qos\\.logback|org\\.apache\\.(log4j|logging|commons\\.logging))\\..*"
            + "|org\\.atoll\\.tasks\\.(Shards|Shards\\$Loader|Shard|DataFiles|Reporter|Checkpoints)");
    private static final Pattern PLATFORMS = Pattern.compile("org\\.apache\\.(hadoop|reef)\\..*");
    private static final Pattern LIBRARIES =
            Pattern.compile("(com\\.fasterxml|com\\.google\\.(common|gson|protobuf)|org\\.apache\\.(avro|commons)"
                    + "|kotlin|scala)\\..*");

    private static final ClassValue<Origin> ORIGINS = new ClassValue<>() {
        @Override
        protected Origin computeValue(Class<?> type) {
            String name = type.getName();
            if (SERVICES.matcher(name).matches()) {
                return SERVICE;
            } else if (type.isArray()
                    || isOfJdk(type)
                    || PLATFORMS.matcher(name).matches()) {
                return PLATFORM;
            }
            return LIBRARIES.matcher(name).matches() ? LIBRARY : PROGRAM;
        }
    };

    static Origin of(Class<?> type) {
        return ORIGINS.get(type);
    }

    static boolean isOfJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader.equals(ClassLoader.getPlatformClassLoader());
    }

    boolean isFollowed() {
        return this == LIBRARY || this == PROGRAM;
    }
}
