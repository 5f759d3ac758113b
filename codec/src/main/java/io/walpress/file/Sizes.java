package io.walpress.file;

/** A file's size in its two forms. */
public record Sizes(long originalBytes, long storedBytes) {}
