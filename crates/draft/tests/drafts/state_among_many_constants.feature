Feature: A variable is read however many constants there are
  @types
  Scenario: Settings
    * the prime volume is 17
    * the flush volume is 23
    * the alarm delay is 31
    * the retry delay is 43
    * the lock time is 53
    * the wake time is 61
    * the low battery level is 19
    * the occlusion pressure is 750
    * the air threshold is 47
    * the keep open rate is 3
  Scenario Outline: A bolus adds to the total
    Given the total is <total>
    And the bolus size is <size>
    When the patient presses the button
    Then the total should be <after>
    Examples:
      | total | size | after |
      | 100   | 8    | 108   |
      | 40    | 15   | 55    |
      | 0     | 6    | 6     |
