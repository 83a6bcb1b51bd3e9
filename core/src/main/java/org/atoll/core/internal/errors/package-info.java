/** What the layers ask of an exception that a program has thrown. */
package org.atoll.core.internal.errors;
