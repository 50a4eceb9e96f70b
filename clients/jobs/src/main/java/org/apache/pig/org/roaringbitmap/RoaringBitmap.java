package org.apache.pig.org.roaringbitmap;

/** Pig looks this class up to ship its jar, but its own jar on Maven Central lacks it. */
public final class RoaringBitmap {
  private RoaringBitmap() {}
}
