// Keeps what people wrote in the margins of a protocol when it is written anew.
#pragma once

// `text` with each comment of `original` that it lacks, above the key or heading that the comment
// stood above or beside. Comments with no such place go to the end.
char *protocol_carry_comments(const char *original, const char *text);
