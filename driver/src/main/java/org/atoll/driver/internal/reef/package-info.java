/**
 * What it takes to run REEF 0.16 on today's Java, safely and quickly. Each class is one workaround and gives its
 * reason. Most go through REEF's extension points. Where REEF has none, they use its private fields.
 */
package org.atoll.driver.internal.reef;
