/* The files of page/, joined by kind in the order of their names. Each ends with a zero. */
#ifndef LSK_REPORT_HTML_PAGE_SOURCES_H
#define LSK_REPORT_HTML_PAGE_SOURCES_H

extern const unsigned char LSK_PAGE_MARKUP[];
extern const unsigned char LSK_PAGE_STYLE[];
extern const unsigned char LSK_PAGE_SCRIPT[];

#endif
