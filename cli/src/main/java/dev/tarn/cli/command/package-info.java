/** The commands on catalogs, schemas and tables, and their flags. */
@NullMarked
package dev.tarn.cli.command;

import org.jspecify.annotations.NullMarked;
