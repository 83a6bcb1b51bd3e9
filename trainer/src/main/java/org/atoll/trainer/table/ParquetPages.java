package org.atoll.trainer.table;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.atoll.tasks.files.FilePart;
import org.jspecify.annotations.Nullable;

/**
 * The pages of a flat column's chunk that hold some of its rows. With the chunk's dictionary, they make a chunk of
 * their own. Many writers give a file one row group, and no index of its pages, so this goes by the pages' headers.
 *
 * @param start the offset of the first page, and {@code end} that after the last
 * @param firstRow that of the first page, counted in the row group
 */
record ParquetPages(ColumnChunkMetaData chunk, long dictionaryBytes, long start, long end, long firstRow, long rows) {
    private static final int HEADER_BUFFER_BYTES = 512;

    static ParquetPages of(FilePart file, ColumnChunkMetaData chunk, long from, long to, @Nullable String writer)
            throws IOException {
        long offset = chunk.getStartingPos();
        // An old writer began a page with a part of the value before it.
        boolean needsEarlierPages = chunk.getEncodings().stream()
                .anyMatch(encoding -> CorruptDeltaByteArrays.requiresSequentialReads(writer, encoding));
        if (needsEarlierPages || (from == 0 && to >= chunk.getValueCount())) {
            return new ParquetPages(chunk, 0, offset, offset + chunk.getTotalSize(), 0, chunk.getValueCount());
        }
        long dictionaryBytes = 0;
        long start = offset;
        long firstRow = 0;
        long row = 0;
        while (row < to) {
            PageHeader header;
            try (BoundedInputStream in = BoundedInputStream.builder()
                    .setInputStream(new BufferedInputStream(file.peek(offset), HEADER_BUFFER_BYTES))
                    .get()) {
                header = Util.readPageHeader(in);
                offset += in.getCount() + header.getCompressed_page_size();
            }
            if (header.getCompressed_page_size() < 0 || offset > chunk.getStartingPos() + chunk.getTotalSize()) {
                throw new IOException("A page lies outside its column");
            } else if (header.isSetDictionary_page_header()) {
                dictionaryBytes = offset - chunk.getStartingPos();
            } else if (header.isSetData_page_header()) {
                row += header.getData_page_header().getNum_values();
            } else if (header.isSetData_page_header_v2()) {
                row += header.getData_page_header_v2().getNum_values();
            }
            if (row <= from) {
                start = offset;
                firstRow = row;
            }
        }
        return new ParquetPages(chunk, dictionaryBytes, start, offset, firstRow, row - firstRow);
    }

    /** Describes the pages as a chunk at the start of {@link #input}. */
    ColumnChunkMetaData description() {
        return ColumnChunkMetaData.get(
                chunk.getPath(),
                chunk.getPrimitiveType(),
                chunk.getCodec(),
                chunk.getEncodingStats(),
                chunk.getEncodings(),
                chunk.getStatistics(),
                0,
                0,
                rows,
                bytes(),
                chunk.getTotalUncompressedSize());
    }

    ParquetInput input(FilePart file) {
        return new ParquetInput(bytes(), offset -> {
            InputStream pages = new SequenceInputStream(
                    dictionaryBytes == 0
                            ? InputStream.nullInputStream()
                            : file.open(chunk.getStartingPos(), dictionaryBytes),
                    file.open(start, end - start));
            pages.skipNBytes(offset);
            return pages;
        });
    }

    private long bytes() {
        return dictionaryBytes + end - start;
    }
}
