package io.millrace.clients;

/** A line of the log: user, time, page and seconds spent, with tabs between them. */
public record Visit(String user, String page, int seconds) {
  private static final int SECTION_LENGTH = "/item/12".length();

  public static Visit parse(String line) {
    int afterUser = line.indexOf('\t');
    int afterTime = line.indexOf('\t', afterUser + 1);
    int afterPage = line.indexOf('\t', afterTime + 1);
    return new Visit(
        line.substring(0, afterUser),
        line.substring(afterTime + 1, afterPage),
        Integer.parseInt(line.substring(afterPage + 1)));
  }

  /** Pages that begin alike are in one section. */
  public static String section(String page) {
    return page.substring(0, Math.min(page.length(), SECTION_LENGTH));
  }
}
