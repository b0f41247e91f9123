/** SQL databases: reaching one, and what PostgreSQL and MySQL have in common. */
@NullMarked
package dev.tarn.providers.jdbc;

import org.jspecify.annotations.NullMarked;
