/* Gathers the globals that a collection scans: see ROOTS_DATA_SECTION in runtime/abi.h. */
SECTIONS {
    .golet_data : ALIGN(8) {
        golet_data_start = .;
        *(.data.golet_roots*)
        . = ALIGN(8);
        golet_data_end = .;
    }
} INSERT AFTER .data;

SECTIONS {
    .golet_bss : ALIGN(8) {
        golet_bss_start = .;
        *(.bss.golet_roots*)
        . = ALIGN(8);
        golet_bss_end = .;
    }
} INSERT AFTER .bss;

/* Gathers generated code: see OWN_TEXT_SECTION. */
SECTIONS {
    .golet_text : {
        golet_text_start = .;
        *(.text.golet.own.*)
        golet_own_text_end = .;
        *(.text.golet.library.*)
        golet_text_end = .;
    }
} INSERT AFTER .text;
