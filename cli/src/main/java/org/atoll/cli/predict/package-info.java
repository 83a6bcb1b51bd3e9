/** {@code atoll predict}: applies a model to rows, in this process. */
package org.atoll.cli.predict;
