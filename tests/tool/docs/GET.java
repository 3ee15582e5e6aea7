package jakarta.ws.rs;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Stands for the annotation of Jakarta REST. */
@Retention(RetentionPolicy.RUNTIME)
public @interface GET {}
