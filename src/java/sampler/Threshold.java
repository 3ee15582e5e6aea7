package sampler;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.concurrent.TimeUnit;

/** Leaves out shorter events, unless a recording asks for them. */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Threshold {
    /** The least duration, in {@link #unit}. */
    long value();

    /** The unit of {@link #value}. */
    TimeUnit unit() default TimeUnit.MILLISECONDS;
}
