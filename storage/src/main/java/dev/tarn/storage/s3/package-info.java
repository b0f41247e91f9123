/** S3 and stores like it. Only this package knows the AWS SDK. */
@NullMarked
package dev.tarn.storage.s3;

import org.jspecify.annotations.NullMarked;
