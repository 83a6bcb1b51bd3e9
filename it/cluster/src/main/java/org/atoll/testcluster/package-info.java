/** Hadoop's real daemons in one JVM, for trying Atoll on YARN and for its tests. No part of Atoll's jar. */
package org.atoll.testcluster;
