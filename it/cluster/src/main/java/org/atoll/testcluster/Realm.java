package org.atoll.testcluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.minikdc.MiniKdc;

/**
 * A Kerberos realm with a principal for the daemons and another for the user. Containers get no keytab, so a job that
 * reads HDFS here has brought delegation tokens.
 */
final class Realm {
    private static final String USER = "atoll";

    private Realm() {}

    /** Starts the KDC, secures the site's settings, and writes {@code kerberos.env} for clients. */
    static void start(Configuration site, String host, Path storage, Path confDir) throws Exception {
        Properties properties = MiniKdc.createConf();
        properties.setProperty(MiniKdc.KDC_BIND_ADDRESS, host);
        MiniKdc kdc = new MiniKdc(properties, Files.createDirectories(storage).toFile());
        kdc.start();
        Path daemonKeytab = storage.resolve("daemons.keytab");
        Path userKeytab = storage.resolve("user.keytab");
        kdc.createPrincipal(daemonKeytab.toFile(), "hadoop/" + host, "HTTP/" + host);
        kdc.createPrincipal(userKeytab.toFile(), USER);

        String principal = "hadoop/" + host + "@" + kdc.getRealm();
        site.set("hadoop.security.authentication", "kerberos");
        for (String daemon : List.of("dfs.namenode", "dfs.datanode")) {
            site.set(daemon + ".kerberos.principal", principal);
            site.set(daemon + ".keytab.file", daemonKeytab.toString());
        }
        for (String daemon : List.of("yarn.resourcemanager", "yarn.nodemanager")) {
            site.set(daemon + ".principal", principal);
            site.set(daemon + ".keytab", daemonKeytab.toString());
        }
        site.set("dfs.web.authentication.kerberos.principal", "HTTP/" + host + "@" + kdc.getRealm());
        site.setBoolean("dfs.block.access.token.enable", true);
        // A secure DataNode otherwise wants privileged ports or TLS certificates.
        site.setBoolean("ignore.secure.ports.for.testing", true);
        // Replaces the /etc/krb5.conf of a real node.
        String javaOptions = "-Djava.security.krb5.conf=" + kdc.getKrb5conf();
        site.set("yarn.nodemanager.admin-env.JAVA_TOOL_OPTIONS", javaOptions);

        Files.write(
                confDir.resolve("kerberos.env"),
                List.of(
                        "export JAVA_TOOL_OPTIONS='" + javaOptions + "'",
                        "export KRB5PRINCIPAL='" + USER + "@" + kdc.getRealm() + "'",
                        "export KRB5KEYTAB='" + userKeytab + "'"));
    }
}
