package sampler;

/** The agent is absent, or could not do what was asked. The message gives the cause. */
public final class SamplerException extends RuntimeException {
    private static final long serialVersionUID = 1;

    SamplerException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Called by the agent. */
    SamplerException(byte[] message) {
        super(Texts.decode(message));
    }
}
