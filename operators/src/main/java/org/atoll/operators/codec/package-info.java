/** Fast codecs for primitive arrays, for named operators. Elements are stored little-endian, with no header. */
package org.atoll.operators.codec;
