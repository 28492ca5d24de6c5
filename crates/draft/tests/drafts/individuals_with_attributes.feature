Feature: Two out of three
  Scenario Outline: Vote
    Given sensor A is <a>
    And sensor B is <b>
    And sensor C is <c>
    When the voter runs
    Then the output should be <out>
    Examples:
      | a | b | c | out |
      | high | high | low | trip |
      | high | low | high | trip |
      | low | high | high | trip |
      | high | low | low | run |
      | low | low | low | run |
