package org.atoll.tasks.internal.storage;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.atoll.tasks.BadInputException;

/** Reads compressed files, whole or not at all. */
public final class Compression {
    /** The codecs that need no native library. Asking Hadoop would load it for plain files too. */
    private static final List<String> SUFFIXES = List.of(".gz", ".bz2", ".deflate");

    private Compression() {}

    public static boolean appliesTo(String file) {
        return SUFFIXES.stream().anyMatch(file::endsWith);
    }

    /** Opens a file at its start, and decompresses it if its name says so. */
    public static InputStream open(String file) throws IOException {
        InputStream stored = Store.of(file).open(file, 0);
        return appliesTo(file) ? new Decompressed(file, stored) : stored;
    }

    /** Reports a damaged file as bad input, since reading it again would not help. */
    private static final class Decompressed extends FilterInputStream {
        private final String file;

        Decompressed(String file, InputStream stored) throws IOException {
            super(stored);
            this.file = file;
            try {
                in = decoder(file, stored);
            } catch (IOException e) {
                stored.close();
                throw damaged(e);
            }
        }

        /** Hadoop's bzip2 codec is made to start anywhere, and so passes over damaged blocks in silence. */
        private static InputStream decoder(String file, InputStream stored) throws IOException {
            if (file.endsWith(".bz2")) {
                return new BZip2CompressorInputStream(
                        new BufferedInputStream(stored), /* decompressConcatenated= */ true);
            }
            return new CompressionCodecFactory(new Configuration(false))
                    .getCodec(Store.of(file).hadoopPath(file))
                    .createInputStream(stored);
        }

        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) {
            try {
                return in.read(bytes, offset, length);
            } catch (IOException | IndexOutOfBoundsException e) {
                throw damaged(e);
            }
        }

        private BadInputException damaged(Exception cause) {
            return new BadInputException(
                    "Cannot decompress " + file + " (" + cause.getMessage()
                            + "). It is cut short, damaged, or not compressed as its name says.",
                    cause);
        }
    }
}
