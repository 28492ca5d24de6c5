Feature: A count that goes from 2 to 3 has not grown by half
  Scenario: Buffer has room
    Given the buffer contains 3 messages
    And the lost count is 0
    When a message arrives
    Then the buffer should contain 4 messages
    And the lost count should be 0
  Scenario: Buffer is full
    Given the buffer contains 8 messages
    And the lost count is 2
    When a message arrives
    Then the buffer should contain 8 messages
    And the lost count should be 3
