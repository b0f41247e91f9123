/**
 * S3 and stores like it, as a file system and as a source of leases. Only this package knows the
 * AWS SDK.
 */
@NullMarked
package dev.tarn.formats.s3;

import org.jspecify.annotations.NullMarked;
