package org.atoll.testcluster;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The settings that clients, containers and daemons share, as the three files in which Hadoop looks for them. */
final class SiteFiles {
    private static final List<String> FILES = List.of("core-site.xml", "hdfs-site.xml", "yarn-site.xml");

    private SiteFiles() {}

    static void write(Configuration site, Path confDir) throws IOException {
        for (String file : FILES) {
            Configuration part = new Configuration(false);
            site.forEach(setting -> {
                if (fileOf(setting.getKey()).equals(file)) {
                    part.set(setting.getKey(), setting.getValue());
                }
            });
            try (OutputStream out = Files.newOutputStream(confDir.resolve(file))) {
                part.writeXml(out);
            }
        }
    }

    static Configuration read(Path confDir) throws IOException {
        Configuration site = new Configuration(false);
        for (String file : FILES) {
            site.addResource(confDir.resolve(file).toRealPath().toUri().toURL());
        }
        return site;
    }

    /** Returns a copy on top of Hadoop's defaults, to which a daemon may add its own settings. */
    static YarnConfiguration withDefaults(Configuration site) {
        YarnConfiguration all = new YarnConfiguration(new HdfsConfiguration());
        site.forEach(setting -> all.set(setting.getKey(), setting.getValue()));
        return all;
    }

    private static String fileOf(String key) {
        return key.startsWith("dfs.") ? "hdfs-site.xml" : key.startsWith("yarn.") ? "yarn-site.xml" : "core-site.xml";
    }
}
