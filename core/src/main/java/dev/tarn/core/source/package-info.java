/**
 * What a federated provider implements. A source only finds and changes its own objects. Ids,
 * paging, the meaning of a list of changes and the care of connections are the core's.
 */
@NullMarked
package dev.tarn.core.source;

import org.jspecify.annotations.NullMarked;
