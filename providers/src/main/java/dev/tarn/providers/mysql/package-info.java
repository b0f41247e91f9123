/** MySQL and MariaDB servers, whose databases are schemas. */
@NullMarked
package dev.tarn.providers.mysql;

import org.jspecify.annotations.NullMarked;
