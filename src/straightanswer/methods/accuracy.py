"""What is known of a method's accuracy, in a sentence for a report's reader."""


def measured_accuracy(method: str, model: str | None) -> str:
    return "This method's accuracy has not been measured. Check the labels before citing them."
