/** Users, groups and roles, and the tokens that they sign in with. */
@NullMarked
package dev.tarn.core.principals;

import org.jspecify.annotations.NullMarked;
