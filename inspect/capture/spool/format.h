/* What lies in a spool. Settings and entries are GVariant text, since the layer needs GLib alone.
 *
 *   settings     written once, by the command
 *   journal      an entry a line, each appended by one write: KIND, a space, and a value of the kind's type
 *   ID.records   the used part of a launch's buffer
 *   intact       removed by a layer that could not write, which is possible even on a full disk
 *
 * Users' text is a byte string (ay), since it need not be UTF-8. Where text may be absent, it is empty. */
#ifndef INSPECT_CAPTURE_SPOOL_FORMAT_H
#define INSPECT_CAPTURE_SPOOL_FORMAT_H

#define SPOOL_SETTINGS_FILE "settings"
#define SPOOL_JOURNAL_FILE "journal"
#define SPOOL_INTACT_FILE "intact"
#define SPOOL_RECORDS_SUFFIX ".records"

/* device, source name, filter, shows, first bytes, most bytes */
#define SPOOL_SETTINGS_TYPE "(ayayaya(uayuu)tt)"
/* id, origin, reason, kernel names, sites, missed, notes, unshown */
#define SPOOL_PROGRAM_TYPE "(suayaya" SPOOL_SITE_TYPE "aayaayaay)"
#define SPOOL_SITE_TYPE "(ayuayayaayib)"
/* id, the program's id, kernel, device, platform, dimensions, offset, global, local */
#define SPOOL_START_TYPE "(ssayayayu(ttt)(ttt)(ttt))"
/* id, outcome, rerun, dropped, reason, whether there is a file of records */
#define SPOOL_END_TYPE "(subtayb)"

/* An outcome beside those of spool_outcome: the driver refused the launch, so it never was one. */
enum { SPOOL_WITHDRAWN = 255 };

static inline const char *spool_text_or_empty(const char *text) { return text ? text : ""; }

#endif
