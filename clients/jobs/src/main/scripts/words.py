"""A word count for Hadoop Streaming: "words.py map" or "words.py reduce"."""
import itertools
import sys

lines, write = sys.stdin.buffer, sys.stdout.buffer.write
if sys.argv[1] == "map":
    for line in lines:
        write(b"".join([word + b"\t1\n" for word in line.split()]))
else:
    pairs = (line.split(b"\t") for line in lines)
    for word, group in itertools.groupby(pairs, lambda pair: pair[0]):
        write(b"%s\t%d\n" % (word, sum(int(count) for _, count in group)))
