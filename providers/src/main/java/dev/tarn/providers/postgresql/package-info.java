/** PostgreSQL databases, read from their system catalogs and changed in transactions. */
@NullMarked
package dev.tarn.providers.postgresql;

import org.jspecify.annotations.NullMarked;
