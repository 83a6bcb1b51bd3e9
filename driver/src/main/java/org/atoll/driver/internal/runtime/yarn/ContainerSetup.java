package org.atoll.driver.internal.runtime.yarn;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.api.records.LocalResourceVisibility;
import org.apache.reef.tang.annotations.Name;
import org.apache.reef.tang.annotations.NamedParameter;
import org.atoll.core.internal.json.Json;
import org.atoll.driver.internal.reef.Binding;

/**
 * What each container of a job gets, and REEF cannot ask for.
 *
 * @param resources of each evaluator, beside its memory and cores, such as {@code yarn.io/gpu}
 * @param environment the variables that the NodeManager is to see
 */
record ContainerSetup(List<Amount> resources, Map<String, String> environment, List<Archive> archives) {
    /** Carries this from the client to the driver. */
    @NamedParameter(doc = "What each container gets, as JSON.")
    static final class Encoded implements Name<String> {
        private Encoded() {}
    }

    /** So much of a resource, in the unit that the cluster counts it in. */
    record Amount(String resource, String unit, long count) {}

    /** A file that YARN unpacks in a container's working directory. It refuses one whose length or time has changed. */
    record Archive(String name, String path, long bytes, long modificationTime) {
        static Archive of(String name, FileStatus file) {
            return new Archive(name, file.getPath().toString(), file.getLen(), file.getModificationTime());
        }

        LocalResource resource() {
            return LocalResource.newInstance(
                    org.apache.hadoop.yarn.api.records.URL.fromPath(new org.apache.hadoop.fs.Path(path)),
                    LocalResourceType.ARCHIVE,
                    LocalResourceVisibility.APPLICATION,
                    bytes,
                    modificationTime);
        }
    }

    /** Adds the variables and the archives to a container that is about to start. */
    void applyTo(ContainerLaunchContext container) {
        Map<String, String> variables = new HashMap<>(container.getEnvironment());
        variables.putAll(environment);
        container.setEnvironment(variables);
        Map<String, LocalResource> files = new HashMap<>(container.getLocalResources());
        archives.forEach(archive -> files.put(archive.name(), archive.resource()));
        container.setLocalResources(files);
    }

    Binding binding() {
        return Binding.of(Encoded.class, Json.write(this));
    }
}
