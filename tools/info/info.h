/* The parts of weft-info's report. */
#ifndef WEFT_TOOLS_INFO_INFO_H
#define WEFT_TOOLS_INFO_INFO_H

/* Packages, caches and cores, and which of them this process may use. */
void show_machine(void);

/* Names each WEFT_ variable that Weft does not read. */
void show_unknown_variables(void);

#endif
