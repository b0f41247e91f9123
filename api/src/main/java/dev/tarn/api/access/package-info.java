/** Who may do what: users, groups, roles, owners, privileges and tokens. */
@NullMarked
package dev.tarn.api.access;

import org.jspecify.annotations.NullMarked;
